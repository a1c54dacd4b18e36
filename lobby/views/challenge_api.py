"""The API's requests that answer a challenge or block a challenger. Pages use them too."""

from django.http import HttpRequest, HttpResponse
from django.urls import re_path

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.challenges import answering
from lobby.models import User
from lobby.rooms.links import shareable
from lobby.views.endpoints import Endpoint, answer


class AnswerEndpoint(Endpoint):
    def post(self, request: HttpRequest, code: str, action: str) -> HttpResponse:
        user = self.user()
        if action == "accept":
            room = answering.accept(user, code, from_page=not self.has_token)
        else:
            room = (answering.dismiss if action == "dismiss" else answering.end)(user, code)
        url = shareable(request, room.get_absolute_url())
        return answer(202, code=room.code, url=url, socket=room.socket_path)


class BlockEndpoint(Endpoint):
    def post(self, request: HttpRequest, name: str, action: str) -> HttpResponse:
        user = self.user()
        if (other := User.objects.filter(username=name).first()) is None:
            raise RefusedError(Message.NO_SUCH_PLAYER)
        (answering.block if action == "block" else answering.unblock)(user, other)
        return answer(name=other.username, blocked=action == "block")


urlpatterns = [
    re_path(
        r"^challenges/(?P<code>[\w-]+)/(?P<action>accept|decline|withdraw|dismiss)/?$",
        AnswerEndpoint.as_view(),
        name="answer_challenge",
    ),
    re_path(
        r"^players/(?P<name>.+)/(?P<action>block|unblock)/?$", BlockEndpoint.as_view(), name="block"
    ),
]
